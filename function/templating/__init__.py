"""The `GoTemplate` step, which does what function-go-templating does. The language itself is `gotemplate/`."""
