export const NAMESPACE_FLAG = [
  '-n, --namespace <name>',
  'default: that of the current context',
] as const;
