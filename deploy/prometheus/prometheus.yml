# For compose.yaml.
global:
  scrape_interval: 5s
  evaluation_interval: 15s

rule_files:
  - rules.yml

scrape_configs:
  - job_name: inarow
    static_configs:
      - targets: [inarow:9464]
