apiVersion: batch/v1
kind: CronJob
metadata:
  name: extract-day
spec:
  schedule: 0 4 * * *
  timeZone: Europe/Berlin
  concurrencyPolicy: Forbid
  startingDeadlineSeconds: 3600
  jobTemplate:
    spec:
      # A further pod follows the same run, and starts no other.
      backoffLimit: 2
      template:
        spec:
          serviceAccountName: extract-day
          restartPolicy: Never
          securityContext:
            runAsNonRoot: true
            runAsUser: 65532
            seccompProfile: { type: RuntimeDefault }
          containers:
            - name: submit
              image: samovar
              command: [samovar, submit, /etc/extract-day/template.yaml]
              args:
                - --job-name=$(JOB_NAME)
                - --time-zone=Europe/Berlin
                - --daily
                - --time-param=DAY=-1d:yyyy-MM-dd
                - --wait
              env:
                - name: JOB_NAME
                  valueFrom:
                    fieldRef: { fieldPath: "metadata.labels['job-name']" }
              volumeMounts:
                - { name: template, mountPath: /etc/extract-day, readOnly: true }
              resources:
                requests: { cpu: 10m, memory: 64Mi }
                limits: { memory: 256Mi }
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: { drop: [ALL] }
          volumes:
            - name: template
              configMap: { name: extract-day }
