"""The inarow.v1 API. The build generates its modules from the .proto files beside this one."""
