supersched_embed(supersched_instances branch_samples ${PROJECT_SOURCE_DIR}/instances/branch-samples.jsonl)
