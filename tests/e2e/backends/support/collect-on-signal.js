// Preloaded into a Node example, so that a test can plant a garbage collection.
process.on("SIGUSR2", () => globalThis.gc());
