{{- if .Values.store.sqlite.enabled }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ include "inarow.name" . }}
  labels: {{- include "inarow.labels" . | nindent 4 }}
  annotations:
    # Matches and ratings outlive `helm uninstall`.
    helm.sh/resource-policy: keep
spec:
  accessModes: [ReadWriteOnce]
  {{- with .Values.store.sqlite.storageClassName }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources:
    requests:
      storage: {{ .Values.store.sqlite.size }}
{{- end }}
