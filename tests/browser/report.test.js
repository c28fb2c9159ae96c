import assert from "node:assert/strict";
import { after, test } from "node:test";
import { MARKUP, currentLine, launch, openReport, overflows } from "./support.js";

const browser = await launch();
after(() => browser.close());

const FILES = {
  "old.txt": "User-agent: *\nDisallow: /p/\n\nUser-agent: GPTBot\nDisallow: /\n",
  "robots.txt": "User-agent: *\nDisallow: /p\nNoindex: /a\n",
  "robotgate.yml": "robots: robots.txt\nexpect: { bots: search, allowed: [/, /pricing] }",
};

test("a check leads with its outcome, and verdicts, findings and changes lead to their lines", async (t) => {
  const page = await openReport(t, browser, FILES, "check --base old.txt");
  assert.match(await page.locator("h1").textContent(), /^Failed/);
  await page.getByRole("button", { name: "does nothing" }).click();
  assert.match(await currentLine(page), /3Noindex/);
  await page.getByRole("button", { name: "/pricing is blocked for Googlebot" }).click();
  assert.match(await currentLine(page), /2Disallow: \/p/);
  assert.match(await page.locator(".trace").textContent(), /line 2: Disallow: \/p \(2 octets\)/);
  const ai = (name) => page.getByRole("region", { name: "AI crawlers" }).getByRole("row", { name }).textContent();
  assert.match(await ai("GPTBot"), /partly blocked was blocked/);
  assert.match(await ai("Google-Extended"), /control token/);
  assert.match(await ai("ChatGPT-User"), /may not obey/);
});

test("a diff works by keyboard, in the dark, on a phone", async (t) => {
  const options = { colorScheme: "dark", viewport: { width: 375, height: 700 } };
  const page = await openReport(t, browser, FILES, "diff old.txt robots.txt", options);
  await page.getByRole("button", { name: "others lose" }).press("Enter");
  assert.match(await currentLine(page), /Disallow: \/p/);
  assert.equal(await page.evaluate(() => getComputedStyle(document.body).backgroundColor), "rgb(15, 18, 23)");
  assert.equal(await overflows(page), false);
});

test("a very large run is filtered and paged, and reaches a far line", async (t) => {
  const lines = (count, line) => Array.from({ length: count }, (_, n) => `${line(n)}\n`).join("");
  const files = {
    "robots.txt": `User-agent: *\n${lines(20_000, (n) => `Disallow: /${n}/`)}`,
    "urls.txt": lines(60_000, (n) => `/${n}/a`),
  };
  const page = await openReport(t, browser, files, "test robots.txt --urls urls.txt");
  assert.ok((await page.locator("*").count()) < 10_000);
  await page.getByText("10,000 more rows did not fit").waitFor();
  await page.getByLabel("Filter URLs").fill("9999/");
  await page.getByLabel("Filter verdicts").selectOption("blocked");
  assert.equal(await page.locator(".matrix tbody tr").count(), 2);
  await page.locator(".cell").first().press("ArrowDown");
  await page.keyboard.press("Enter");
  assert.match(await currentLine(page), /20001Disallow: \/19999\//);
});

test("markup in a file stays text, and each target has its tab", async (t) => {
  const page = await openReport(t, browser, { "a.txt": "", "<i>.txt": MARKUP }, "lint a.txt <i>.txt");
  assert.match(await page.getByLabel("The file").textContent(), /<\/script><img src=x/);
  assert.equal(await page.locator("img, i, code b").count(), 0);
  assert.equal(await page.evaluate(() => window.hit), undefined);
  await page.getByRole("button", { name: "a.txt" }).click();
  await page.getByText("the file is empty").waitFor();
});
