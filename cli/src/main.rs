//! The `crawlrules` command.

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use clap::Parser;
use crawlrules_cli::{Command, shown};

const GATE_FAILED: u8 = 1;
const MISUSE: u8 = 2;

fn main() -> ExitCode {
    match Command::parse().run(&mut BufWriter::with_capacity(1 << 16, io::stdout().lock())) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::from(GATE_FAILED),
        Err(error) => {
            // With standard error closed too, the exit code is all that is left to say.
            let _ = writeln!(io::stderr(), "crawlrules: {}", shown(&format!("{error:#}")));
            ExitCode::from(MISUSE)
        }
    }
}
