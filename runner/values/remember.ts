/** For work on an argument that seldom changes from row to row, such as compiling a pattern. */
export function rememberLast<Input, Output>(compute: (input: Input) => Output) {
  let last: { input: Input; output: Output } | undefined;
  return (input: Input): Output => {
    if (!last || last.input !== input) last = { input, output: compute(input) };
    return last.output;
  };
}
