// Runs the GraphQL-over-HTTP server audit against the URL given. Every MUST and SHOULD has to pass.
import { auditServer } from "graphql-http";

const results = await auditServer({ url: process.argv[2] });
for (const level of ["MUST", "SHOULD", "MAY"]) {
  const audits = results.filter((result) => result.name.startsWith(level));
  const failed = audits.filter((result) => result.status !== "ok");
  console.log(`${level}: ${audits.length - failed.length} of ${audits.length} pass`);
  for (const { id, name, reason } of failed) {
    console.log(`  ${id} ${name}: ${reason}`);
  }
  if (level !== "MAY" && (failed.length > 0 || audits.length === 0)) {
    process.exitCode = 1;
  }
}
