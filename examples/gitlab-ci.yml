# Add to .gitlab-ci.yml. Failures appear in the merge request's test summary.
robotgate:
  image: rust:1
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    CARGO_INSTALL_ROOT: $CI_PROJECT_DIR/.robotgate
  cache:
    key: robotgate-v0.1.0
    paths: [.robotgate]
  script:
    - cargo install --locked --git https://github.com/OWNER/robotgate --tag v0.1.0 robotgate
    - .robotgate/bin/robotgate check --base auto --report junit=robotgate.xml --report html=robotgate.html
  artifacts:
    when: always
    paths: [robotgate.html]
    reports:
      junit: robotgate.xml
