import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { MESSAGES } from "../../web/dashboard/src/language/chinese/messages";

test("each translation keeps its message's slots and code", () => {
  const fixedParts = (text: string) => text.match(/\{\w+\}|`[^`]+`/g)?.sort();
  for (const [english, chinese] of Object.entries(MESSAGES)) {
    expect(fixedParts(chinese), english).toEqual(fixedParts(english));
  }
});

test("each translation is in use", () => {
  const folder = new URL("../../web/dashboard/src/", import.meta.url);
  const source = readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((path) => /\.tsx?$/.test(path) && !path.startsWith("language"))
    .map((path) => readFileSync(new URL(path, folder), "utf8"))
    .join("");
  expect(Object.keys(MESSAGES).filter((english) => !source.includes(`"${english}"`))).toEqual([]);
});
