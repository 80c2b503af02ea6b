"""The jobs of the workflow. Each rule of harness/rules/ runs the module of its name."""
