supersched_embed(supersched_formats branch_samples ${PROJECT_SOURCE_DIR}/instances/branch-samples.jsonl)
