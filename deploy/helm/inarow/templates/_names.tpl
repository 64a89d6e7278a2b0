{{/* Short enough for the longest suffix, "-headless". */}}
{{- define "inarow.name" -}}
{{- ternary .Release.Name (printf "%s-inarow" .Release.Name) (contains "inarow" .Release.Name) | trunc 54 | trimSuffix "-" -}}
{{- end }}

{{- define "inarow.selector" -}}
app.kubernetes.io/name: inarow
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "inarow.labels" -}}
{{ include "inarow.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}
