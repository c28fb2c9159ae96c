import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const binary = resolve(process.env.ROBOTGATE ?? "../../target/debug/robotgate");

export const MARKUP = `User-agent: *\nDisallow: /a # </script><img src=x onerror="window.hit=1"><!--\nDisallow: <b>x</b>\n`;

export function launch() {
  const onPath = process.env.PATH.split(delimiter).flatMap((folder) =>
    ["chromium", "google-chrome"].map((name) => join(folder, name)),
  );
  const args = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
  ];
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath.find(existsSync), args });
}

export function folder(test, files) {
  const cwd = mkdtempSync(join(tmpdir(), "robotgate-"));
  test.after(() => rmSync(cwd, { recursive: true }));
  Object.entries(files).forEach(([name, text]) => writeFileSync(join(cwd, name), text));
  return { cwd, run: (line) => spawnSync(binary, line.split(" "), { cwd, encoding: "utf8" }) };
}

/** A page that fails its test on any script error, and on any request to another place. */
async function visit(test, browser, url, options) {
  const context = await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"], ...options });
  const page = await context.newPage();
  const faults = [];
  page.setDefaultTimeout(15_000);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("request", (request) => !request.url().startsWith(url) && faults.push(request.url()));
  test.after(() => context.close().then(() => assert.deepEqual(faults, [])));
  await page.goto(url);
  return page;
}

export function openReport(test, browser, files, command, options) {
  const { cwd, run } = folder(test, files);
  run(`${command} --format github --report html=report.html`);
  return visit(test, browser, pathToFileURL(join(cwd, "report.html")).href, options);
}

export async function openTester(test, browser, robots, options) {
  const { cwd } = folder(test, robots ? { "robots.txt": robots } : {});
  const server = spawn(binary, ["serve", "--no-open", ...(robots ? ["robots.txt"] : [])], { cwd });
  test.after(() => server.kill());
  const [printed] = await once(server.stdout, "data");
  const page = await visit(test, browser, String(printed).match(/http:\S+/)[0], options);
  await settled(page);
  return page;
}

export const settled = (page) => page.locator("#results[aria-busy=false]").waitFor();

export const currentLine = (page) => page.locator(".line[aria-current]").textContent();

export const overflows = (page) => page.evaluate(() => document.documentElement.scrollWidth > innerWidth);

export async function site(test, routes) {
  const server = createServer(({ url }, response) => response.writeHead(url in routes ? 200 : 403).end(routes[url]));
  await once(server.listen(0, "127.0.0.1"), "listening");
  test.after(() => server.close());
  return `http://127.0.0.1:${server.address().port}`;
}
