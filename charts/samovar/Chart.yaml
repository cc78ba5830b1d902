apiVersion: v2
name: samovar
description: Runs Pentaho Kettle jobs and transformations, unchanged, on Kubernetes
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: '>=1.29.0-0'
