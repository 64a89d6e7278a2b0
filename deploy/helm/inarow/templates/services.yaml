apiVersion: v1
kind: Service
metadata:
  name: {{ include "inarow.name" . }}
  labels: {{- include "inarow.labels" . | nindent 4 }}
  {{- with .Values.service.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  type: {{ .Values.service.type }}
  selector: {{- include "inarow.selector" . | nindent 4 }}
  ports:
    - {name: grpc, port: 50051, targetPort: grpc, appProtocol: {{ empty .Values.tls.secretName | ternary "grpc" "tls" }}}
    {{- if .Values.web.enabled }}
    - {name: web, port: 50080, targetPort: web, appProtocol: {{ empty .Values.tls.secretName | ternary "http" "https" }}}
    {{- end }}
---
# A gRPC client keeps one connection, which the Service above pins to one replica. This name lists
# them all. It also carries the metrics port, which a LoadBalancer must not expose.
apiVersion: v1
kind: Service
metadata:
  name: {{ include "inarow.name" . }}-headless
  labels: {{- include "inarow.labels" . | nindent 4 }}
spec:
  clusterIP: None
  selector: {{- include "inarow.selector" . | nindent 4 }}
  ports:
    - {name: grpc, port: 50051, targetPort: grpc}
    - {name: metrics, port: 9464, targetPort: metrics}
