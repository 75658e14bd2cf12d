//! The `crawlrules` command.

fn main() -> std::process::ExitCode {
    crawlrules_cli::main(std::env::args_os()).into()
}
