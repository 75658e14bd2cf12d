// Builds the native addon with cargo. With --if-missing, does nothing when a shipped binary loads.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";

const addon = fileURLToPath(new URL(`../prebuilt/${process.platform}-${process.arch}.node`, import.meta.url));

function loads() {
  try {
    createRequire(import.meta.url)(addon);
    return true;
  } catch {
    return false;
  }
}

function build() {
  const command = [
    "build",
    "--release",
    "--locked",
    "-p",
    "crawlrules-node",
    "--message-format=json-render-diagnostics",
  ];
  const options = {
    cwd: new URL("../..", import.meta.url),
    stdio: ["ignore", "pipe", "inherit"],
    maxBuffer: 1 << 28,
  };
  try {
    const messages = execFileSync("cargo", command, options).toString().trim().split("\n");
    const artifact = messages
      .map((line) => JSON.parse(line))
      .findLast((message) => message.target?.name === "crawlrules_node");
    return artifact.filenames.find((name) => /\.(so|dylib|dll)$/.test(name));
  } catch (cause) {
    const platform = `${process.platform}-${process.arch}`;
    throw new Error(`crawlrules could not be built for ${platform}. It needs Rust: https://rustup.rs`, {
      cause,
    });
  }
}

if (!(process.argv.includes("--if-missing") && loads())) {
  const library = build();
  mkdirSync(dirname(addon), { recursive: true });
  // Writing into a library that a running process has loaded would crash that process.
  rmSync(addon, { force: true });
  copyFileSync(library, addon);
}
