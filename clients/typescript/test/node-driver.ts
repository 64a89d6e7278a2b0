// The conformance driver for Node, which takes its certificate authority from NODE_EXTRA_CA_CERTS.
import { json } from "node:stream/consumers";
import { type Job, runJob } from "./conformance.js";

console.log(JSON.stringify(await runJob((await json(process.stdin)) as Job)));
