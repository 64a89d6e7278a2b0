{{- if .Values.autoscaling.enabled }}
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: {{ include "inarow.name" . }}
  labels: {{- include "inarow.labels" . | nindent 4 }}
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: {{ include "inarow.name" . }}
  minReplicas: {{ .Values.autoscaling.minReplicas }}
  maxReplicas: {{ .Values.autoscaling.maxReplicas }}
  metrics:
    # Of this container alone, so that an injected proxy does not dilute it.
    - type: ContainerResource
      containerResource:
        name: cpu
        container: inarow
        target:
          type: Utilization
          averageUtilization: {{ .Values.autoscaling.targetCpu }}
{{- end }}
