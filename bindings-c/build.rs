//! Names the shared library, so that a program records that name and not the path it was linked from.

fn main() {
    // install.mk makes the file of this name. A minor release may change the ABI.
    let abi = concat!(env!("CARGO_PKG_VERSION_MAJOR"), ".", env!("CARGO_PKG_VERSION_MINOR"));
    println!("cargo::rerun-if-changed=build.rs");
    match std::env::var("CARGO_CFG_TARGET_OS").as_deref() {
        Ok("windows") => {}
        Ok("macos") => {
            println!("cargo::rustc-link-arg-cdylib=-Wl,-install_name,@rpath/libcrawlrules.{abi}.dylib");
        }
        _ => println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,libcrawlrules.so.{abi}"),
    }
}
