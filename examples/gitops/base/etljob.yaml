# No ttlSecondsAfterFinished: the next sync would create the EtlJob again, and it would run again.
apiVersion: samovar.dev/v1alpha1
kind: EtlJob
metadata:
  name: record-load
spec:
  source:
    repositoryRef: { name: etl }
  file: record_load.kjb
  connections:
    - name: warehouse
      secretKeyRef: { name: warehouse, key: url }
