//! Made-up CRDs of the size and shape of a cloud provider's: about 55 kB each, eight to a group.

const WORDS: [&str; 16] = [
    "network", "policy", "backup", "region", "access", "schedule", "replica", "secret", "quota", "label", "route",
    "key", "window", "target", "tier", "zone",
];

pub fn crd(index: usize) -> String {
    let (group, kind) = (format!("service{}.example.com", index / 8), format!("Thing{index}"));
    let mut text = format!(
        "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata:\n  name: thing{index}s.{group}\n\
         spec:\n  group: {group}\n  names:\n    kind: {kind}\n    plural: thing{index}s\n  scope: Namespaced\n  versions:\n  \
         - name: v1\n    served: true\n    storage: true\n    schema:\n      openAPIV3Schema:\n        type: object\n        \
         properties:\n"
    );
    for root in ["spec", "status"] {
        text += &format!("          {root}:\n");
        object(&mut text, 12, index * 31 + root.len(), 3);
    }
    text
}

fn object(text: &mut String, indent: usize, seed: usize, depth: usize) {
    let pad = " ".repeat(indent);
    *text += &format!("{pad}properties:\n");
    for field in 0..7 {
        let seed = seed.wrapping_mul(2_654_435_761).wrapping_add(field) % 1_000_003;
        let (word, other) = (WORDS[seed % 16], WORDS[seed / 16 % 16]);
        *text += &format!(
            "{pad}  {word}Setting{field}:\n{pad}    description: |-\n{pad}      The {word} that applies to each {other}, \
             number {seed}.\n{pad}      If it is not set, the {other} of the project is used.\n"
        );
        if field < 2 && depth > 0 {
            object(text, indent + 4, seed, depth - 1);
        } else {
            *text += &format!("{pad}    type: {}\n", ["string", "integer", "boolean"][seed % 3]);
        }
    }
    *text += &format!("{pad}type: object\n");
}
