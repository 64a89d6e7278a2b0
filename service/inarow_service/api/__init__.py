"""What both services share with every transport: conversion, errors, limits, the call's context."""
