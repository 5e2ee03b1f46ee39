import { readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { minify } from "terser";

const shared = { bundle: true, format: "esm", target: "es2022" };

await build({ ...shared, entryPoints: ["src/index.ts"], outfile: "dist/index.js" });
await build({ ...shared, entryPoints: ["src/remedies/index.ts"], outfile: "dist/remedies.js" });

/** The members of the interfaces that the files declare. */
const membersIn = (...files) =>
  files.flatMap((file) =>
    readFileSync(`src/${file}.ts`, "utf8").match(/(?<=^ {2})\w+(?=\??[:(])/gm),
  );

// Only the members of the SDK's inner records are shortened. Terser spares those of the DOM too.
const inner = membersIn("turn/turn", "capture/gestures", "stream/facts");
const properties = { regex: new RegExp(`^(${inner.join("|")})$`), reserved: membersIn("types") };

const bundle = await build({
  ...shared,
  entryPoints: ["src/script-tag.ts"],
  define: { "Number.NaN": "NaN" },
  minifySyntax: true,
  write: false,
});
// Arrows compress better. The bundle's top-level functions use neither `this` nor hoisting.
const arrows = bundle.outputFiles[0].text.replace(
  /^function (\w+)(\(.*\)) {$/gm,
  "var $1 = $2 => {",
);
const { code } = await minify(arrows, {
  module: true,
  ecma: 2020,
  compress: { passes: 3, pure_getters: true, unsafe_arrows: true, hoist_funs: true },
  mangle: { properties },
});
writeFileSync("dist/tokenglass.js", `(()=>{${code}})()`);
