// Writes lib/signatures.ts from what napi-derive records of src/. With --check, fails if it is out of date.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import { format, resolveConfig } from "prettier";

const folder = mkdtempSync(join(tmpdir(), "signatures-"));
const env = { ...process.env, NAPI_TYPE_DEF_TMP_FOLDER: folder };
execFileSync("cargo", ["check", "--quiet", "--locked", "-p", "crawlrules-node"], { env, stdio: "inherit" });
const items = readFileSync(join(folder, "crawlrules-node"), "utf8").trim().split("\n").map(JSON.parse);
rmSync(folder, { recursive: true });

/** lib/verdict.ts freezes verdicts. */
const READ_ONLY = new Set(["Verdict", "Directives", "Hop"]);
const fields = (name, def) => (READ_ONLY.has(name) ? def.replaceAll(/^\w/gm, "readonly $&") : def);
const all = (kind, write) => items.filter((item) => item.kind === kind).map(write);
const source = `// Generated from bindings-node/src by \`make generate\`.

import type * as names from "./names.js";

/** Text, or bytes such as a Buffer. */
export type Text = string | Uint8Array;
/** A native object of one kind. */
export type Handle<Kind> = number & { readonly kind: Kind };

${all("interface", ({ name, js_doc, def }) => `${js_doc}export interface ${name} {\n${fields(name, def)}}`).join("\n\n")}

${all("type", ({ name, js_doc, def }) => `${js_doc}export type ${name} = ${def}`).join("\n\n")}

export interface Addon {
${all("const", ({ def }) => def.replace("export const ", "")).join("\n")}
${all("fn", ({ def }) => def.replace("function ", "")).join("\n")}
}`
  .replaceAll(/Name<(\w+)>/g, "names.$1")
  .replaceAll(/(?<!type )Handle<(\w+)>/g, 'Handle<"$1">')
  .replaceAll(/\b(Float|Whole|Millis)\b/g, "number")
  .replaceAll(/field\d: /g, "")
  .replaceAll(": Buffer", ": Uint8Array")
  .replaceAll(" | undefined | null", " | null");

const filepath = fileURLToPath(new URL("../lib/signatures.ts", import.meta.url));
const wanted = await format(source, { ...(await resolveConfig(filepath)), filepath });
if (!process.argv.includes("--check")) writeFileSync(filepath, wanted);
else if (readFileSync(filepath, "utf8") !== wanted)
  throw new Error(`run \`make generate\` to update ${filepath}`);
