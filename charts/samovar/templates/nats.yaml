{{- define "samovar.natsConfig" -}}
port: 4222
http_port: 8222
jetstream { store_dir: /data/jetstream }
resolver { type: full, dir: /data/accounts }
include keys/server.conf
# A pod on a busy node may need more than the default of 2 seconds to log in.
authorization { timeout: 30 }
{{- if .Values.nats.tls.secretName }}
tls { cert_file: /etc/nats/tls/tls.crt, key_file: /etc/nats/tls/tls.key, timeout: 30 }
{{- end }}
{{- end }}
{{- if not .Values.nats.external.url }}
{{- $self := list . "nats" }}
{{- $name := printf "%s-nats" (include "samovar.name" .) }}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "samovar.metadata" $self | nindent 2 }}
data:
  nats.conf: |
    {{- include "samovar.natsConfig" . | nindent 4 }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "samovar.metadata" $self | nindent 2 }}
spec:
  selector:
    {{- include "samovar.selector" $self | nindent 4 }}
    # A run can give its pods any label but Samovar's own, so none can pose as the server.
    samovar.dev/role: nats
  ports:
    - {name: nats, port: 4222}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  {{- include "samovar.metadata" $self | nindent 2 }}
spec:
  serviceName: {{ $name }}
  # So that an upgrade also replaces a pod that is not ready.
  podManagementPolicy: Parallel
  selector:
    matchLabels:
      {{- include "samovar.selector" $self | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "samovar.selector" $self | nindent 8 }}
        samovar.dev/role: nats
      annotations:
        samovar.dev/config: {{ include "samovar.natsConfig" . | sha256sum | quote }}
    spec:
      automountServiceAccountToken: false
      imagePullSecrets: {{ include "samovar.pullSecrets" . }}
      nodeSelector: {{ toJson .Values.nats.nodeSelector }}
      tolerations: {{ toJson .Values.nats.tolerations }}
      securityContext:
        {{- include "samovar.podSecurity" . | nindent 8 }}
      containers:
        - name: nats
          image: "{{ .Values.nats.image.repository }}:{{ .Values.nats.image.tag }}"
          imagePullPolicy: {{ .Values.nats.image.pullPolicy }}
          command: [nats-server, --config, /etc/nats/nats.conf]
          ports:
            - {name: nats, containerPort: 4222}
            - {name: monitor, containerPort: 8222}
          readinessProbe:
            httpGet: {path: /healthz, port: monitor}
            periodSeconds: 3
            timeoutSeconds: 5
          resources: {{ toJson .Values.nats.resources }}
          securityContext:
            {{- include "samovar.containerSecurity" . | nindent 12 }}
          volumeMounts:
            - {name: config, mountPath: /etc/nats, readOnly: true}
            - {name: data, mountPath: /data}
      volumes:
        - name: config
          projected:
            sources:
              - configMap: {name: {{ $name }}}
              # The operator's first start makes this Secret. The server gets no private key of it.
              - secret:
                  name: {{ include "samovar.natsSecret" . }}
                  items: [{key: server.conf, path: keys/server.conf}]
              {{- with .Values.nats.tls.secretName }}
              - secret:
                  name: {{ . }}
                  items: [{key: tls.crt, path: tls/tls.crt}, {key: tls.key, path: tls/tls.key}]
              {{- end }}
        {{- if not .Values.nats.persistence.enabled }}
        - {name: data, emptyDir: {}}
        {{- end }}
  {{- if .Values.nats.persistence.enabled }}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        {{- with .Values.nats.persistence.storageClassName }}
        storageClassName: {{ . }}
        {{- end }}
        resources:
          requests: {storage: {{ .Values.nats.persistence.size | quote }}}
  {{- end }}
{{- end }}
