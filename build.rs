fn main() {
    // `gainsay init` embeds this folder, and cargo would not otherwise notice a new file in it.
    println!("cargo::rerun-if-changed=conjectures");
}
