# One image serves the operator and the runner pods. Build it from the Dockerfile.
image:
  repository: samovar
  # Default: the chart's appVersion.
  tag: ''
  pullPolicy: IfNotPresent
  # Names of Secrets. Runner pods look for them in their own namespaces.
  pullSecrets: []

# Serve only the release's namespace, with Roles instead of ClusterRoles.
singleNamespace: false

operator:
  # One leads; the others stand by.
  replicas: 1
  logLevel: Basic
  podAnnotations: {}
  # Variables for the operator alone, as in a pod.
  env: []
  resources:
    requests: { cpu: 50m, memory: 128Mi }
    limits: { memory: 512Mi }
  nodeSelector: {}
  tolerations: []

# How much may go on at once, across all namespaces. 0 means no limit.
limits:
  runs: 0
  pods: 0

# Defaults for runner pods, which an EtlJob can replace.
runner:
  resources:
    requests: { cpu: 50m, memory: 128Mi }
    limits: { memory: 1Gi }
  startTimeoutSeconds: 300

nats:
  # Set `url` to use your own server, with JetStream, instead of the chart's.
  external:
    url: ''
    # A Secret with `credentials` (a .creds file), and perhaps `signing-key` (an operator's seed).
    secretName: ''
  tls:
    # A Secret with `ca.crt`; for the chart's server also `tls.crt` and `tls.key`.
    secretName: ''
  image:
    repository: nats
    tag: 2.10.27-alpine
    pullPolicy: IfNotPresent
  persistence:
    # Without it, runs that are under way fail when the server's pod is replaced.
    enabled: true
    size: 10Gi
    storageClassName: ''
  resources:
    requests: { cpu: 50m, memory: 128Mi }
    limits: { memory: 1Gi }
  nodeSelector: {}
  tolerations: []

telemetry:
  # OTEL_* variables for the operator and all runner pods, as in a pod.
  env: []

metrics:
  # Serve /metrics on the operator's port 8080.
  enabled: false
  # Who may scrape it, as in a NetworkPolicy.
  from:
    - namespaceSelector:
        matchLabels: { kubernetes.io/metadata.name: monitoring }
  # These two make a PodMonitor and a PrometheusRule, and need the Prometheus operator.
  podMonitor:
    enabled: false
    labels: {}
  alerts:
    enabled: false
    labels: {}
    # How long the alert for a failed run or a missed tick lasts.
    windowSeconds: 3600
    # For runs that have no notify.overdueSeconds. 0 means never.
    overdueSeconds: 0

networkPolicy:
  # Only the operator and runner pods may reach NATS, and only `metrics.from` the operator.
  enabled: true

clusterDomain: cluster.local
