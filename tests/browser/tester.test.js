import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { MARKUP, currentLine, folder, launch, openTester, overflows, settled, site } from "./support.js";

const browser = await launch();
after(() => browser.close());

const OPEN = "User-agent: *\nDisallow: /admin/\n";
const click = (page, name) => page.getByRole("button", { name, exact: true }).click();
const copied = (page) => page.evaluate(() => navigator.clipboard.readText());

test("an edit changes the verdict, the diff, the findings and the size", async (t) => {
  const page = await openTester(t, browser, OPEN);
  await page.getByText("No verdict changes").waitFor();
  await page.locator("#file").fill(`${OPEN}Disallow: /search\nDisalow: /x\n`);
  await click(page, "/search?q=boots is blocked for Googlebot");
  assert.equal(await currentLine(page), "3");
  assert.match(await page.locator("#changes").textContent(), /lose URLs starting with \/search/);
  assert.equal(await page.locator("#size").textContent(), "62 bytes of 500 KiB");
  await page.getByRole("button", { name: "is misspelled" }).click();
  assert.equal(await currentLine(page), "!4");
});

test("it fetches a site, checks a page and explains a refusal", async (t) => {
  const [url, locked] = [
    await site(t, { "/robots.txt": OPEN, "/": "<script src=/admin/a.js></script>" }),
    await site(t, {}),
  ];
  const page = await openTester(t, browser);
  await page.getByLabel("Site to fetch").fill(url);
  await click(page, "Fetch");
  await page.getByText("status 200").waitFor();
  assert.equal(await page.locator("#file").inputValue(), OPEN);
  await page.getByLabel("Page URL").fill(url);
  await click(page, "Check page");
  assert.match(await page.getByRole("row", { name: "/admin/a.js" }).textContent(), /blockedscriptline 2/);
  await page.getByLabel("Site to fetch").fill(locked);
  await click(page, "Fetch");
  await page.getByRole("status").getByText("answered 403").waitFor();
});

test("a preset is applied through fix, and the download keeps the line ends", async (t) => {
  const page = await openTester(t, browser, OPEN.replaceAll("\n", "\r\n"));
  await page.getByLabel("What to fix").selectOption("block-ai-training");
  await click(page, "Fix");
  await page.getByRole("button", { name: "/ is blocked for GPTBot" }).waitFor();
  await page.locator("#file").press("Control+End");
  await page.keyboard.type("# end\n");
  for (const save of [() => click(page, "Download"), () => page.keyboard.press("Control+s")]) {
    const [download] = await Promise.all([page.waitForEvent("download"), save()]);
    assert.equal(download.suggestedFilename(), "robots.txt");
    assert.match(readFileSync(await download.path(), "utf8"), /User-agent: GPTBot\r\n.*# end\r\n$/s);
  }
});

test("crawlers are picked, and the copied policy passes the gate", async (t) => {
  const page = await openTester(t, browser, OPEN, { viewport: { width: 375, height: 700 } });
  await click(page, "Clear crawlers");
  await click(page, "Add category");
  for (const typed of ["claudebot", "Acme Bot"]) {
    await page.locator("#search").fill(typed);
    await page.keyboard.press("Enter");
  }
  await page.locator("#urls").fill("/\n/admin/\nhttps://example.com/a*b?c=[1]\nnonsense");
  await settled(page);
  await page.getByText("is neither a path").waitFor();
  await click(page, "Copy User-agent: ClaudeBot");
  assert.equal(await copied(page), "User-agent: ClaudeBot");
  await click(page, "Copy as policy");
  const policy = `robots: robots.txt\n${await copied(page)}`;
  assert.match(policy, /DuckDuckBot.*ClaudeBot, "Acme Bot"/);
  assert.equal(folder(t, { "robots.txt": OPEN, "robotgate.yml": policy }).run("check").status, 0);
  assert.equal(folder(t, { "robots.txt": "", "robotgate.yml": policy }).run("check").status, 1);
  assert.equal(await overflows(page), false);
});

test("a paste, a dropped file and an opened one are read as their bytes, and markup stays text", async (t) => {
  const page = await openTester(t, browser);
  await page.evaluate((text) => navigator.clipboard.writeText(text), OPEN);
  await page.locator("#file").press("Control+v");
  await page.getByText("Pasted file").waitFor();
  await page.evaluate((text) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], "<i>.txt"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  }, MARKUP);
  await page.getByRole("button", { name: "<b>x</b> does not start" }).waitFor();
  assert.equal(await page.locator("img, i, code b").count(), 0);
  await page
    .locator("#picker")
    .setInputFiles({ name: "a.txt", mimeType: "text/plain", buffer: Buffer.from(`\ufeff${OPEN}`, "utf16le") });
  await page.getByText("the file is UTF-16").waitFor();
});
