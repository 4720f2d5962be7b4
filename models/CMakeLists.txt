supersched_layer(models)
