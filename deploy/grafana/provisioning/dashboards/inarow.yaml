apiVersion: 1
providers:
  - name: inarow
    type: file
    options:
      path: /etc/grafana/dashboards
