{{- $self := list . "operator" }}
{{- $natsSecret := include "samovar.natsSecret" . }}
{{- $podDefaults := dict "image" (include "samovar.image" .) "imagePullPolicy" .Values.image.pullPolicy "imagePullSecrets" (include "samovar.pullSecrets" . | fromJsonArray) "resources" .Values.runner.resources "env" .Values.telemetry.env }}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "samovar.metadata" $self | nindent 2 }}
spec:
  replicas: {{ .Values.operator.replicas }}
  selector:
    matchLabels:
      {{- include "samovar.selector" $self | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "samovar.selector" $self | nindent 8 }}
      annotations: {{ toJson .Values.operator.podAnnotations }}
    spec:
      serviceAccountName: {{ include "samovar.name" . }}-operator
      imagePullSecrets: {{ include "samovar.pullSecrets" . }}
      nodeSelector: {{ toJson .Values.operator.nodeSelector }}
      tolerations: {{ toJson .Values.operator.tolerations }}
      securityContext:
        {{- include "samovar.podSecurity" . | nindent 8 }}
      {{- if not .Values.nats.external.url }}
      initContainers:
        - name: keys
          image: {{ include "samovar.image" . | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          command: [samovar, operator, keys]
          args:
            - --namespace={{ .Release.Namespace }}
            - --secret={{ $natsSecret }}
          resources: {{ toJson .Values.operator.resources }}
          securityContext:
            {{- include "samovar.containerSecurity" . | nindent 12 }}
      {{- end }}
      containers:
        - name: operator
          image: {{ include "samovar.image" . | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          command: [samovar, operator, start]
          args:
            - --namespace={{ .Release.Namespace }}
            - --lease={{ include "samovar.name" . }}-operator
            - --reserved
            - {{ include "samovar.name" . }}-operator
            - data-{{ include "samovar.name" . }}-nats-0
            {{- range compact (list $natsSecret .Values.nats.tls.secretName) }}
            - {{ quote . }}
            {{- end }}
            - --submitter={{ include "samovar.name" . }}-submitter
            - --nats={{ include "samovar.natsUrl" . }}
            - {{ printf "--pod-defaults=%s" (toJson $podDefaults) | quote }}
            - --start-timeout={{ int .Values.runner.startTimeoutSeconds }}
            - --max-runs={{ int .Values.limits.runs }}
            - --max-pods={{ int .Values.limits.pods }}
            - --level={{ .Values.operator.logLevel }}
            - --port=8080
            {{- if .Values.metrics.enabled }}
            - --metrics
            {{- end }}
            {{- if .Values.singleNamespace }}
            - --single-namespace
            {{- else }}
            - --submitter-role={{ include "samovar.name" . }}-submitter-{{ .Release.Namespace }}
            {{- end }}
          env:
            - name: NODE_OPTIONS
              value: --max-semi-space-size=4
            {{- if $natsSecret }}
            - name: SAMOVAR_NATS_CREDENTIALS
              valueFrom:
                secretKeyRef: {name: {{ $natsSecret }}, key: credentials}
            - name: SAMOVAR_NATS_SIGNING_KEY
              valueFrom:
                secretKeyRef: {name: {{ $natsSecret }}, key: signing-key, optional: true}
            {{- end }}
            {{- with .Values.nats.tls.secretName }}
            - name: SAMOVAR_NATS_CA
              valueFrom:
                secretKeyRef: {name: {{ . }}, key: ca.crt}
            {{- end }}
            {{- range concat .Values.telemetry.env .Values.operator.env }}
            - {{ toJson . }}
            {{- end }}
          ports:
            - {name: http, containerPort: 8080}
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 3
            timeoutSeconds: 3
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            initialDelaySeconds: 30
            periodSeconds: 15
            timeoutSeconds: 10
          resources: {{ toJson .Values.operator.resources }}
          securityContext:
            {{- include "samovar.containerSecurity" . | nindent 12 }}
