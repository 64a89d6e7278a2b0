// Runs the `runJob` of the module named by its argument in headless Chromium. The page is served
// from its own origin, job.origin, so every call is a cross-origin one.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { chromium } from "playwright-core";

const job = (await json(process.stdin)) as { origin: string; chromium: string };
const bundle = await build({
  entryPoints: [fileURLToPath(new URL(process.argv[2]!, import.meta.url))],
  bundle: true,
  globalName: "program",
  write: false,
});

const { hostname, port } = new URL(job.origin);
const site = createServer((_, response) => response.end("<!doctype html><title>site</title>"));
await once(site.listen(Number(port), hostname), "listening");
const browser = await chromium.launch({
  executablePath: job.chromium,
  args: ["--disable-gpu", "--disable-quic"],
});
try {
  const page = await browser.newPage();
  await page.goto(job.origin);
  await page.addScriptTag({ content: bundle.outputFiles[0]!.text });
  console.log(JSON.stringify(await page.evaluate(`program.runJob(${JSON.stringify(job)})`)));
} finally {
  await browser.close();
  site.close();
}
