import cluster from "node:cluster";

// Runs `start` in PROCESSES workers that share PORT. Prints "ready" once they all listen.
export async function serve(start) {
  if (cluster.isWorker) {
    const server = await start();
    server.keepAliveTimeout = 0;
    server.listen(Number(process.env.PORT), "127.0.0.1");
    return;
  }
  let starting = Number(process.env.PROCESSES);
  cluster.on("listening", () => {
    if (--starting === 0) console.log("ready");
  });
  cluster.on("exit", () => process.exit(1));
  for (let i = 0; i < starting; i++) cluster.fork();
}
