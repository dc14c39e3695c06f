// PostGraphile 5 in production mode, with plain lists, which cost it less than connections.
import { createServer } from "node:http";
import { postgraphile } from "postgraphile";
import { makePgService } from "postgraphile/adaptors/pg";
import { grafserv } from "postgraphile/grafserv/node";
import { PostGraphileAmberPreset } from "postgraphile/presets/amber";

import { serve } from "./serve.js";

await serve(async () => {
  const instance = postgraphile({
    extends: [PostGraphileAmberPreset],
    schema: { defaultBehavior: "+list -connection" },
    grafserv: { graphiql: false, websockets: false, watch: false },
    pgServices: [makePgService({ connectionString: process.env.DATABASE_URL, schemas: ["public"], pubsub: false })],
  });
  await instance.getSchema();
  const server = createServer();
  await instance.createServ(grafserv).addTo(server);
  return server;
});
