/** The most bytes of rows in one frame. A NATS server takes messages of 1 MiB by default. */
export const FRAME_BYTES = 512 * 1024;

/** The most frames that a writer may be ahead of its reader, however few rows they hold. */
export const WINDOW_FRAMES = 64;
