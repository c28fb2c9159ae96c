//! The policy files that ship inside the binary.

pub const PRESETS: [(&str, &str); 5] = [
    ("production", include_str!("../../policies/production.yml")),
    ("staging", include_str!("../../policies/staging.yml")),
    ("block-ai-training", include_str!("../../policies/block-ai-training.yml")),
    ("block-ai", include_str!("../../policies/block-ai.yml")),
    ("allow-ai-search", include_str!("../../policies/allow-ai-search.yml")),
];
