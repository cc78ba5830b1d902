{{- if .Values.networkPolicy.enabled }}
{{- $operator := list . "operator" }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "samovar.metadata" $operator | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "samovar.selector" $operator | nindent 6 }}
  policyTypes: [Ingress]
  {{- if .Values.metrics.enabled }}
  ingress:
    - ports: [{port: 8080}]
      from: {{ toJson .Values.metrics.from }}
  {{- end }}
{{- if not .Values.nats.external.url }}
{{- $nats := list . "nats" }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "samovar.metadata" $nats | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "samovar.selector" $nats | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: 4222}]
      from:
        - podSelector:
            matchLabels:
              {{- include "samovar.selector" $operator | nindent 14 }}
        - podSelector:
            matchExpressions: [{key: samovar.dev/run, operator: Exists}]
          {{- if not .Values.singleNamespace }}
          namespaceSelector: {}
          {{- end }}
{{- end }}
{{- end }}
