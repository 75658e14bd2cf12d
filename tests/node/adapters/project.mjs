// A user's project in a temporary folder, in which crawlrules and Crawlee resolve by name.

import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../../..", import.meta.url));
export const project = mkdtempSync(join(tmpdir(), "crawlrules-"));
after(() => rmSync(project, { recursive: true }));

mkdirSync(join(project, "node_modules"));
symlinkSync(root, join(project, "node_modules/crawlrules"));
symlinkSync(join(root, "tests/node/adapters/node_modules/@crawlee"), join(project, "node_modules/@crawlee"));

export function runNode(...args) {
  return new Promise((resolve) => {
    execFile(process.execPath, args, { cwd: project, timeout: 60_000 }, (error, stdout, stderr) =>
      resolve({ code: error ? error.code : 0, stdout, stderr }),
    );
  });
}
