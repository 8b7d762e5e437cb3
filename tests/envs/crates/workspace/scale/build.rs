fn main() {
    let out = std::env::var("OUT_DIR").unwrap();
    std::fs::write(format!("{}/full.rs", out), "pub const FULL: u32 = 100;").unwrap();
    // A confined script can't read this, and `tally`'s tests check that it didn't.
    if std::fs::read("/etc/passwd").is_err() {
        println!("cargo:rustc-cfg=confined");
    }
}
