apiVersion: pkg.crossplane.io/v1beta1
kind: DeploymentRuntimeConfig
metadata:
  name: function-patchwork
spec:
  deploymentTemplate:
    spec:
      replicas: 2
      selector: {}  # Required here, and filled in by Crossplane.
      strategy:
        rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
      template:
        spec:
          automountServiceAccountToken: false
          securityContext:
            runAsNonRoot: true
            runAsUser: 2000
            runAsGroup: 2000
            seccompProfile: {type: RuntimeDefault}
          containers:
          - name: package-runtime
            resources:
              # A process uses about one core at most, so add replicas rather than CPU.
              requests: {cpu: 100m, memory: 256Mi}
              # The process, full caches, a full queue and one call at its limit.
              limits: {memory: 640Mi}
            securityContext:
              allowPrivilegeEscalation: false
              readOnlyRootFilesystem: true
              capabilities: {drop: [ALL]}
            # The kubelet's gRPC probe has no client certificate, so it cannot reach the health service.
            startupProbe:
              tcpSocket: {port: 9443}
              periodSeconds: 1
              failureThreshold: 60
            readinessProbe:
              tcpSocket: {port: 9443}
              periodSeconds: 5
            # HTTP, because a TCP probe passes even when the process is stuck.
            livenessProbe:
              httpGet: {port: 8080, path: /metrics}
              periodSeconds: 20
              timeoutSeconds: 10
