//! Generates the built-in spec, and fingerprints k8sgen's own code so that one build of it never trusts another's cache.

mod builtin;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let out_dir = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    let builtin = builtin::generate();
    fs::write(out_dir.join("builtin.json"), &builtin.spec)?;
    fs::write(out_dir.join("list_kinds.rs"), &builtin.list_kinds)?;
    println!("cargo::rustc-env=K8SGEN_BUILTIN_RELEASE={}", builtin::KUBERNETES_RELEASE);

    let mut hasher = DefaultHasher::new();
    builtin.hash(&mut hasher);
    for root in ["src", "Cargo.toml", "Cargo.lock"].map(Path::new) {
        if root.exists() {
            println!("cargo::rerun-if-changed={}", root.display());
            hash_tree(root, &mut hasher)?;
        }
    }
    println!("cargo::rustc-env=K8SGEN_FINGERPRINT={:016x}", hasher.finish());
    link_for_a_quick_start();
    Ok(())
}

/// The loader would otherwise write 100,000 addresses at each start, which takes longer than all else in a small run.
fn link_for_a_quick_start() {
    let has = |key, value| env::var(key).is_ok_and(|values| values.split(',').any(|each| each == value));
    let is_glibc = has("CARGO_CFG_TARGET_OS", "linux") && has("CARGO_CFG_TARGET_ENV", "gnu");
    if is_glibc && !has("CARGO_CFG_TARGET_FEATURE", "crt-static") {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}

fn hash_tree(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    path.hash(hasher);
    if !path.is_dir() {
        fs::read(path)?.hash(hasher);
        return Ok(());
    }
    let mut children = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    children.sort();
    children.iter().try_for_each(|child| hash_tree(child, hasher))
}
