// A small fuzzer for the SDK, guided by V8's own block coverage, on libFuzzer's folders.
// Usage: node fuzzer.cjs TARGET.cjs FOLDER SECONDS

import { createHash, randomInt } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { Session } from "node:inspector";
import { createRequire } from "node:module";
import { join } from "node:path";
import { runInNewContext } from "node:vm";

const LONGEST_INPUT = 4096;
const TIMEOUT_MS = 5000;

const [target = "", folder = "", seconds = ""] = process.argv.slice(2);
const corpusFolder = join(folder, "corpus");
const words = readFileSync(join(folder, "dictionary"), "utf8")
  .split("\n")
  .map((line) => Buffer.from(line.replace(/"|\\x/g, ""), "hex"));

const inspector = new Session();
inspector.connect();
inspector.post("Profiler.enable");
inspector.post("Profiler.startPreciseCoverage", { callCount: true, detailed: true });
const fuzz: (input: Buffer) => void = createRequire(target)(target).fuzz;

/** Each is a block of the target, and the power of two of the times that one input ran it. */
const features = new Set<string>();

function reachesNewCode(input: Buffer): boolean {
  fuzz(input);
  const before = features.size;
  inspector.post("Profiler.takePreciseCoverage", (_, { result }) => {
    const functions = result.filter(({ url }) => url.endsWith(target)).flatMap((s) => s.functions);
    for (const { startOffset, endOffset, count } of functions.flatMap(({ ranges }) => ranges)) {
      features.add(`${startOffset} ${endOffset} ${Math.clz32(count)}`);
    }
  });
  return features.size > before;
}

function save(place: string, prefix: string, input: Buffer): string {
  const path = join(place, prefix + createHash("sha1").update(input).digest("hex"));
  writeFileSync(path, input);
  return path;
}

const anyOf = (all: Buffer[]): Buffer => all[randomInt(all.length)] ?? Buffer.alloc(0);
const smallSize = (): number => randomInt(1 << randomInt(8));

/** Replaces a stretch by nothing, a byte, a word, a part of another input, or many of a few bytes. */
function mutated(input: Buffer): Buffer {
  const other = anyOf(corpus);
  const part = other.subarray(randomInt(other.length + 1)).subarray(0, smallSize());
  const repeated = Buffer.concat(Array(smallSize()).fill(part.subarray(0, 3)));
  const insert = anyOf([Buffer.of(), Buffer.of(randomInt(256)), anyOf(words), part, repeated]);
  const at = randomInt(input.length + 1);
  const whole = Buffer.concat([input.subarray(0, at), insert, input.subarray(at + smallSize())]);
  return randomInt(2) ? mutated(whole) : whole.subarray(0, LONGEST_INPUT);
}

const untried = readdirSync(corpusFolder).map((name) => readFileSync(join(corpusFolder, name)));
const corpus: Buffer[] = [];
let input: Buffer = Buffer.of();
let runs = 0;

function fuzzForAMoment(): void {
  for (const end = Date.now() + 200; Date.now() < end; runs++) {
    const known = untried.pop();
    input = known ?? mutated(anyOf(corpus));
    if (!reachesNewCode(input)) continue;
    corpus.push(input);
    if (!known) save(corpusFolder, "", input);
  }
}

try {
  for (const end = Date.now() + Number(seconds) * 1000; Date.now() < end; ) {
    // Only a script can have a time limit, which also stops a regular expression that backtracks.
    runInNewContext("fuzzForAMoment()", { fuzzForAMoment }, { timeout: TIMEOUT_MS });
  }
} catch (error) {
  console.error(`The input is in ${save(folder, "crash-", input)}`);
  throw error;
}
console.info(`${features.size} features in ${corpus.length} inputs`);
console.info(`Done ${runs} runs in ${seconds} second(s)`);
