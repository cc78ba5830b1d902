# It is not applied: `samovar submit` makes one EtlJob from it for each day.
apiVersion: samovar.dev/v1alpha1
kind: EtlJob
metadata:
  name: extract-day
spec:
  source:
    configMap: { name: extract-day }
  file: extract_day.kjb
  variablesFrom:
    - configMapRef: { name: warehouse }
    - secretRef: { name: warehouse }
  # Only the EtlJob says that its day has had a run, so it must outlive any repeat of its tick.
  ttlSecondsAfterFinished: 604800
