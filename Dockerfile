# The bases are arguments so that a mirror or a hardened image can replace them.
# Both must have the same Python, 3.11 to 3.13, at the same path, on glibc.
ARG BUILD_IMAGE=python:3.13-slim
ARG RUNTIME_IMAGE=${BUILD_IMAGE}

FROM ${BUILD_IMAGE} AS build
WORKDIR /src
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
COPY .deps/runtime.txt ./
# pip runs from an environment of its own, which keeps it out of the one that is shipped.
RUN python3 -m venv /installer \
    && python3 -m venv --without-pip /opt/patchwork \
    && /installer/bin/pip --python /opt/patchwork/bin/python install \
        --no-compile --no-deps --only-binary :all: --requirement runtime.txt
COPY pyproject.toml README.md LICENSE ./
COPY function function
# Unchecked bytecode stays valid when a builder rewrites the files' times.
RUN /installer/bin/pip --python /opt/patchwork/bin/python install --no-compile --no-deps . \
    && /installer/bin/pip --python /opt/patchwork/bin/python check \
    && python3 -m compileall -f -q --invalidation-mode unchecked-hash /opt/patchwork/lib \
    && chmod -R a+rX /opt/patchwork

FROM ${RUNTIME_IMAGE}
COPY --from=build /opt/patchwork /opt/patchwork
# Fails if the bases do not match, or if there are no time zones. It also compiles the standard modules in use, which slim
# images ship as source alone. Serving loads most of its modules on first use, so this imports all but the tools.
RUN ["/opt/patchwork/bin/python", "-c", "import function, pkgutil, zoneinfo; \
    [__import__(module.name) for module in pkgutil.walk_packages(function.__path__, 'function.') \
        if module.name == 'function.cli.serve' or not module.name.startswith(('function.cli.', 'function.tools.'))]; \
    import encodings.idna; zoneinfo.ZoneInfo('Europe/Paris')"]
ENV PATH=/opt/patchwork/bin:$PATH
# The uid that Crossplane runs functions as. Kubernetes can verify runAsNonRoot only for a numeric user.
USER 2000:2000
EXPOSE 8080 9443
ENTRYPOINT ["/opt/patchwork/bin/patchwork"]
