//! Names the shared library, so that a program records that name and not the path it was linked from.

/// Raise it when a program built before a release could not run with it. install.mk reads this line.
const ABI: u32 = 1;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    match std::env::var("CARGO_CFG_TARGET_OS").as_deref() {
        Ok("windows") => {}
        Ok("macos") => {
            println!("cargo::rustc-link-arg-cdylib=-Wl,-install_name,@rpath/libcrawlrules.{ABI}.dylib");
        }
        _ => println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,libcrawlrules.so.{ABI}"),
    }
}
