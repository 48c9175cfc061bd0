<!-- The user for batch jobs. It reads the filtered store, and has no grant on the archive, on files or on other servers. -->
<!-- With CLICKHOUSE_PREFIX set, put that name in the grant. -->
<clickhouse>
  <users>
    <goldpan_reader>
      <password from_env="CLICKHOUSE_READER_PASSWORD"/>
      <networks><ip>::/0</ip></networks>
      <profile>default</profile>
      <grants>
        <query>GRANT SELECT ON goldpan.*</query>
      </grants>
    </goldpan_reader>
  </users>
</clickhouse>
