# Copy to .github/workflows/. It expects Goldpan among your dev dependencies, cases in evals/cases with the
# manifest from `goldpan dataset freeze`, prompts in prompts/, and the secret OPENAI_API_KEY.
# Each push to main leaves a run for pull requests to compare with.
name: Goldpan

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: lts/*
          cache: npm
      - run: npm ci

      - name: Check the cases for personal data, missing labels and unsigned changes of policy
        run: npx --no goldpan case check evals/cases

      - name: Check that the cases are the frozen version
        run: npx --no goldpan dataset verify --cases evals/cases

      - name: Keep the embedding model between runs
        uses: actions/cache@v4
        with:
          path: ~/.cache/goldpan
          key: goldpan_models-${{ hashFiles('package-lock.json') }}

      # Add the documents that the agent retrieves from to --corpus.
      - name: Check that no case has leaked into a prompt
        run: npx --no goldpan contamination check --cases evals/cases --corpus prompts

      - name: Run the gate
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
        run: >
          npx --no goldpan run --cases evals/cases --trials 5
          --base-url https://api.openai.com/v1 --model gpt-4o-mini --judge-model gpt-4o
          --system-prompt prompts/system.md --system-version "$GITHUB_SHA"
          --out reports/run.json --junit reports/junit.xml --markdown reports/gate.md

      - name: Show the report
        if: ${{ !cancelled() && hashFiles('reports/gate.md') != '' }}
        run: cat reports/gate.md >> "$GITHUB_STEP_SUMMARY"

      - name: Fetch main's run
        if: ${{ !cancelled() && github.event_name == 'pull_request' }}
        uses: actions/cache/restore@v4
        with:
          path: baseline.json
          key: goldpan-${{ github.event.pull_request.base.sha }}
          restore-keys: goldpan-

      # The gate above decides. --split lets a pull request that also changes cases be compared.
      - name: Compare with main
        if: ${{ !cancelled() && hashFiles('baseline.json') != '' && hashFiles('reports/run.json') != '' }}
        continue-on-error: true
        run: npx --no goldpan compare baseline.json reports/run.json --split --markdown reports/compare.md

      - name: Show the comparison
        if: ${{ !cancelled() && hashFiles('reports/compare.md') != '' }}
        run: cat reports/compare.md >> "$GITHUB_STEP_SUMMARY"

      - name: Make this run the baseline
        if: ${{ !cancelled() && github.event_name == 'push' && hashFiles('reports/run.json') != '' }}
        run: cp reports/run.json baseline.json

      - name: Save the baseline
        if: ${{ !cancelled() && github.event_name == 'push' && hashFiles('baseline.json') != '' }}
        uses: actions/cache/save@v4
        with:
          path: baseline.json
          key: goldpan-${{ github.sha }}

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: goldpan-reports
          path: reports
          retention-days: 14
