// A kind for `patchwork crd generate example/crd/topic.cue`.
package apis

topic: {
	kind:    "Topic"
	group:   "example.org"
	current: "v1"
	apiResource: scope: "Namespaced"
	versions: v1: schema: spec: {
		days: *4 | int & >0
		policy?: {...}
	}
}
